# Each batch has a task queue of its own, too quiet to gain from partitions.
matching.numTaskqueueReadPartitions: [{value: 1}]
matching.numTaskqueueWritePartitions: [{value: 1}]
frontend.enableServerVersionCheck: [{value: false}]
