#!/usr/bin/env bash
#SBATCH --job-name=gpusync-merge
#SBATCH --requeue
# This job's exit code is the verdict of the whole sweep.
folder=$1
exec gpusync merge "$folder"/parts/* -o "$folder/whole" --overwrite
