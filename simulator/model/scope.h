// The threads that an atomic access or a fence is meant for. Checked programs include this, hence
// the prefix.
#pragma once

enum sim_scope { SIM_THREAD, SIM_BLOCK, SIM_CLUSTER, SIM_DEVICE, SIM_SYSTEM, SIM_SCOPES };
