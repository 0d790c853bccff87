"""Pipes the partitions of a text file through a labelwright command.

    spark-submit spark_job.py train.gector aligned labelwright align - --max-length 128
"""

import os
import shlex
import sys

from pyspark.sql import SparkSession

source, destination, *command = sys.argv[1:]

# Exit code 1 means that some records are {"error": ...}, which is no reason to run the partition again.
script = shlex.join(command) + "; test $? -le 1"

# pipe() gives the command no environment but this.
wanted = ("PATH", "HOME", "HF_", "LABELWRIGHT_", "NODE_")
environment = {name: value for name, value in os.environ.items() if name.startswith(wanted)}

spark = SparkSession.builder.appName("labelwright").getOrCreate()
lines = spark.sparkContext.textFile(source, spark.sparkContext.defaultParallelism)
lines.pipe(shlex.join(["sh", "-c", script]), environment, checkCode=True).saveAsTextFile(destination)
