#!/bin/bash
# One sweep over several nodes, a rank on each:    sbatch slurm/mpi.sbatch JOB.toml
# Submitting it again runs only what is missing.
#SBATCH --job-name=stroop
#SBATCH --nodes=2
#SBATCH --ntasks-per-node=1
#SBATCH --cpus-per-task=4
#SBATCH --time=1:00:00
# Two minutes before the limit, the ranks save and exit with status 75.
#SBATCH --signal=USR1@120
#SBATCH --open-mode=append

# module load hdf5 openmpi

# `srun --mpi=list` shows your site's plugins. Where the site has no default, take pmix, which suits
# Open MPI. For MPICH, write pmi2.
if scontrol show config | grep -Eq '^MpiDefault *= *(none|\(null\))'; then
    export SLURM_MPI_TYPE=${SLURM_MPI_TYPE:-pmix}
fi

# Without -K, the survivors of a dead rank hang. srun does not always inherit the cores per task.
srun -K --export=ALL --cpus-per-task="$SLURM_CPUS_PER_TASK" stroop sweep "$@"
