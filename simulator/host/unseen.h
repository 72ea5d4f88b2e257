// A host whose code has no hooks. It cannot be seen to poll, so a timer takes its turn away.
#pragma once

void unseen_host_begin(void);
