"""Job shops: each job visits every machine once, on its own route. The cost is the makespan."""
