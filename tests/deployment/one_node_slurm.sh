#!/usr/bin/env bash
# Runs a command while a one-node Slurm is up:  one_node_slurm.sh STATE_FOLDER COMMAND...
# Slurm gets network, host name and mount namespaces of its own, so it listens on nothing but a
# private loopback and leaves the machine's configuration alone.
set -euo pipefail

if [ -z "${IN_SLURM_NAMESPACES:-}" ]; then
  IN_SLURM_NAMESPACES=1 exec unshare --net --uts --mount bash "$0" "$@"
fi

state=$1
shift
mkdir -p "$state"/{etc,controller,node}
hostname localhost
ip link set lo up
ip address add 127.0.0.2/8 dev lo

cat > "$state/etc/slurm.conf" <<CONF
ClusterName=test
SlurmctldHost=localhost(127.0.0.1)
SlurmUser=root
AuthInfo=socket=$state/munge.socket
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
StateSaveLocation=$state/controller
SlurmdSpoolDir=$state/node
SlurmctldPidFile=$state/controller.pid
SlurmdPidFile=$state/node.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
JobAcctGatherType=jobacct_gather/none
JobCompType=jobcomp/filetxt
JobCompLoc=$state/completed.txt
MpiDefault=none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU_Memory
SchedulerParameters=batch_sched_delay=0
SlurmdParameters=config_overrides
MinJobAge=3600
NodeName=localhost NodeAddr=127.0.0.1 CPUs=64 RealMemory=128000
PartitionName=main Nodes=localhost Default=YES MaxTime=INFINITE State=UP
CONF
mount --bind "$state/etc" /etc/slurm

daemons=()
start() {
  "$@" >"$state/$1.log" 2>&1 &
  daemons+=($!)
}
wait_for() {
  for _ in $(seq 150); do
    "$@" && return
    sleep 0.2
  done
  tail "$state"/*.log >&2
  return 1
}
node_is_idle() { [ "$(sinfo --noheader --format %t 2>/dev/null)" = idle ]; }
trap 'kill "${daemons[@]}"; wait' EXIT

mungekey --create --keyfile "$state/munge.key"
start munged --foreground --force --key-file "$state/munge.key" --socket "$state/munge.socket" \
  --pid-file "$state/munge.pid" --seed-file "$state/munge.seed"
wait_for test -S "$state/munge.socket"
start slurmctld -D
start slurmd -D -N localhost
wait_for node_is_idle

"$@"
