#!/usr/bin/env bash
#SBATCH --job-name=gpusync
#SBATCH --requeue
#SBATCH --open-mode=append
# One shard. A task that is requeued starts again, and --overwrite replaces what it had saved.
folder=$1 shards=$2 command=$3
exec gpusync "$command" --shard "$SLURM_ARRAY_TASK_ID/$shards" \
    -o "$folder/parts/$SLURM_ARRAY_TASK_ID" --overwrite "${@:4}"
