#!/bin/sh
# Draws a shot in shards under GNU parallel. Give parallel --sshlogin to spread them over machines that share the disk.
#   parallel.sh SHARDS FRAMES IN -o OUT [OPTION]... [EFFECT]...
#   parallel.sh 5 1001-1100 shot.####.exr -o ink/shot.####.exr --look toon
set -eu
shards=$1 frames=$2
shift 2

seq "$shards" | parallel --quote --retries 2 "${EXRINK:-exrink}" draw --frames "$frames" --shard "{}/$shards" --skip-existing "$@"
