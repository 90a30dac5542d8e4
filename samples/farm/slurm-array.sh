#!/bin/sh
# Draws a sequence as a Slurm job array, one shard a task. A task that is requeued continues where it stopped.
#   sbatch [--array=FIRST-LAST] slurm-array.sh FRAMES IN -o OUT [OPTION]... [EFFECT]...
#   sbatch slurm-array.sh 1001-1100 shot.####.exr -o ink/shot.####.exr --look toon
# To run some tasks of an array again, say how many it had: SHARDS=5 sbatch --array=2,4 slurm-array.sh ...
#SBATCH --job-name=exrink
#SBATCH --array=1-5
#SBATCH --cpus-per-task=4
#SBATCH --requeue
#SBATCH --open-mode=append
set -eu
frames=$1
shift

count=${SHARDS:-$SLURM_ARRAY_TASK_COUNT}
if [ -z "${SHARDS:-}" ] && [ $((${SLURM_ARRAY_TASK_MAX:-0} - ${SLURM_ARRAY_TASK_MIN:-0})) -ge "$count" ]; then
  echo "The array's indices are not consecutive, so frames would be left out. Use a range, or set SHARDS." >&2
  exit 2
fi
# Any consecutive indices give every shard once: task 0 takes the last one.
shard=$(((SLURM_ARRAY_TASK_ID + count - 1) % count + 1))

exec "${EXRINK:-exrink}" draw --frames "$frames" --shard "$shard/$count" --skip-existing \
  --threads "$SLURM_CPUS_PER_TASK" "$@"
