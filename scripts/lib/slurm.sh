# shellcheck shell=bash
# A one-node Slurm that lives in one directory, listens on loopback alone, and shares nothing with an installed one.

slurm_daemons=()

# wait_for WHAT COMMAND...
wait_for() {
  local what=$1 deadline=$((SECONDS + 180))
  shift
  until "$@"; do
    if ((SECONDS > deadline)); then
      echo "Gave up waiting for $what." >&2
      return 1
    fi
    sleep 0.2
  done
}

# Slurm's daemons can be kept off the network only by binding them to the address of the host's name.
host_is_loopback() { [[ $(getent ahostsv4 "$(hostname)") == 127.* ]]; }

queue_is_empty() {
  local jobs
  jobs=$(squeue --noheader) && [[ -z $jobs ]]
}

node_is_idle() { [[ $(sinfo --noheader --format=%T 2>/dev/null) == idle ]]; }

# start_slurm FOLDER
start_slurm() {
  local directory=$1 host user address ports
  host=$(hostname -s)
  user=$(id -un)
  read -r address _ < <(getent ahostsv4 "$(hostname)")
  read -ra ports < <(python3 -c 'import socket
print(*(s.getsockname()[1] for s in [socket.create_server(("127.0.0.1", 0)) for _ in range(2)]))')
  mkdir -p "$directory"/{state,spool}
  unset "${!SLURM_@}" "${!SBATCH_@}" "${!SCANCEL_@}" "${!SQUEUE_@}" "${!SINFO_@}"
  export SLURM_CONF=$directory/slurm.conf PATH=$PATH:/usr/sbin
  cat >"$SLURM_CONF" <<END
ClusterName=exrink
SlurmctldHost=$host($address)
SlurmctldPort=${ports[0]}
SlurmdPort=${ports[1]}
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmUser=$user
SlurmdUser=$user
# A requeued job waits for its credential to expire.
AuthInfo=socket=$directory/munge.socket,cred_expire=10
StateSaveLocation=$directory/state
SlurmdSpoolDir=$directory/spool
SlurmctldPidFile=$directory/slurmctld.pid
SlurmdPidFile=$directory/slurmd.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
MailProg=/bin/true
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=sched_interval=1,batch_sched_delay=0
SlurmdParameters=config_overrides
NodeName=$host NodeAddr=$address CPUs=2
PartitionName=farm Nodes=$host Default=YES State=UP
END
  mungekey --create --keyfile="$directory/munge.key"
  munged --foreground --key-file="$directory/munge.key" --socket="$directory/munge.socket" --pid-file="$directory/munged.pid" \
    --seed-file="$directory/munge.seed" >"$directory/munged.log" 2>&1 &
  slurm_daemons+=($!)
  wait_for munged test -S "$directory/munge.socket"
  slurmctld -D >"$directory/slurmctld.log" 2>&1 &
  slurm_daemons+=($!)
  slurmd -D >"$directory/slurmd.log" 2>&1 &
  slurm_daemons+=($!)
  wait_for "the node" node_is_idle
}

# Cancels what still runs, and stops the daemons, the last one first.
stop_slurm() {
  local index
  if ((${#slurm_daemons[@]} == 3)) && scancel --partition=farm; then wait_for "jobs to end" queue_is_empty || true; fi
  for ((index = ${#slurm_daemons[@]} - 1; index >= 0; index--)); do
    kill "${slurm_daemons[index]}" 2>/dev/null || true
    wait "${slurm_daemons[index]}" || true
  done
}
