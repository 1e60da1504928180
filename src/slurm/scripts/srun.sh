# shellcheck shell=bash disable=SC2034,SC2154
# Without -K, the survivors of a dead rank hang. srun does not always inherit the cores per task.
launcher=(srun -K --export=ALL --cpus-per-task="$SLURM_CPUS_PER_TASK")
# The plugin for this build's MPI, unless the user or the site has chosen one.
site=$(scontrol show config | sed -n 's/^MpiDefault *= *//p')
if [[ -z $SLURM_MPI_TYPE && $site =~ ^(none|\(null\)|)$ ]] && srun --mpi=list 2>&1 | grep -q "$plugin"; then
    launcher+=(--mpi="$plugin")
fi
