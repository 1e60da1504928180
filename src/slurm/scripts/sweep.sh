# shellcheck shell=bash disable=SC2154
# The plain job id of an array's last task would name the whole array.
task=${SLURM_ARRAY_JOB_ID}_$SLURM_ARRAY_TASK_ID
saved() { cksum <"$shard_stem.shard-$SLURM_ARRAY_TASK_ID-of-$shards.h5"; } 2>/dev/null
before=$(saved)

# What the set-up lines loaded must reach the ranks, which all work on this one shard.
export SLURM_EXPORT_ENV=ALL STROOP_SHARED_SHARD=1

# A busy controller may fail to answer.
patiently() {
    for pause in 1 2 3 4; do
        "$@" && return
        sleep "$pause"
    done
    "$@"
}

status=75
if [[ -z $stroop_signal ]]; then
    "${launcher[@]}" "$stroop" sweep "$job" --shard "$SLURM_ARRAY_TASK_ID/$shards" -o "$output" &
    stroop_pid=$!
    # A signal ends `wait` early.
    while wait "$stroop_pid"; status=$?; kill -0 "$stroop_pid" 2>/dev/null; do :; done
fi
[[ $status == 75 || ($status != 0 && $stroop_signal) ]] || exit "$status"

# Without an answer, go by the signal: only the warning of the time limit is USR1.
state=$(patiently scontrol show job "$task") || [[ $stroop_signal != USR1 ]] || state=JobState=RUNNING
if [[ $state == *' PreemptTime='[0-9]* || ($state == *JobState=RUNNING* && $stroop_signal == TERM) ]]; then
    echo "Pre-empted. Requeueing to finish the rest." >&2
elif [[ $state != *JobState=RUNNING* && $state != *Reason=TimeLimit* ]]; then
    echo "Cancelled or requeued from outside. The work so far is saved." >&2
    exit 75
elif [[ $(saved) == "$before" ]]; then
    echo "error: no progress: no sample came any further in $SECONDS s, so requeueing would not help." \
        "Raise \`time\` under [slurm], or lower \`effort\`, and submit again." >&2
    exit 1
else
    echo "Near the time limit. Requeueing to finish the rest." >&2
fi
patiently scontrol requeue "$task" || echo "Could not requeue. Run \`stroop submit\` again to finish." >&2
exit 75
