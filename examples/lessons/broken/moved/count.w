import scalar_allreduce;
sp count;

main { count = allreduce(1); }
