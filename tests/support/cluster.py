"""A standalone Spark cluster on loopback: a master and two workers of one core, each a process."""

import contextlib
import os
import re
import signal
import subprocess
import sys
import time
from pathlib import Path

import pyspark
from pyspark.sql import SparkSession

HOST = "127.0.0.1"
QUICK_JAVA = "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC"


class Cluster(contextlib.ExitStack):
    """The workers have no models, and may download none."""

    def __init__(self, folder, **settings):
        super().__init__()
        self.folder, self.settings = Path(folder), settings

    def start(self, name, *arguments):
        home = self.folder / name
        home.mkdir(parents=True)
        environment = {"SPARK_LOCAL_IP": HOST, "SPARK_WORKER_DIR": str(home), "SPARK_LOCAL_DIRS": str(home)}
        environment |= {"XDG_CACHE_HOME": str(home), "HF_HOME": str(home), "HF_HUB_OFFLINE": "1"}
        environment |= {
            "SPARK_HOME": pyspark.__path__[0],
            "PATH": os.environ["PATH"],
            "SPARK_DAEMON_JAVA_OPTS": QUICK_JAVA,
        }
        with open(self.folder / f"{name}.log", "w") as log:
            process = subprocess.Popen(
                [Path(pyspark.__path__[0], "bin/spark-class"), *arguments, "--host", HOST, "--webui-port", "0"],
                env=environment,
                stdout=log,
                stderr=log,
                start_new_session=True,
            )
        self.callback(self.kill, process)
        return process

    @staticmethod
    def kill(process):
        """With its executor, as when a machine is lost."""
        if process.returncode is None:
            os.killpg(process.pid, signal.SIGKILL)
            process.wait()

    def await_log(self, name, pattern):
        for _ in range(1200):
            if found := re.search(pattern, (self.folder / f"{name}.log").read_text()):
                return found[0]
            time.sleep(0.1)
        raise TimeoutError((self.folder / f"{name}.log").read_text())

    def __enter__(self):
        try:
            self.connect()
        except BaseException:
            self.close()
            raise
        return self

    def connect(self):
        self.start("master", "org.apache.spark.deploy.master.Master", "--port", "0")
        url = self.await_log("master", rf"spark://{HOST}:[1-9]\d*")
        worker = ("org.apache.spark.deploy.worker.Worker", url, "--cores", "1", "--memory", "2g")
        self.workers = [self.start(f"worker{number}", *worker) for number in range(2)]
        for number in range(2):
            self.await_log(f"worker{number}", "Successfully registered")
        os.environ |= {"PYSPARK_PYTHON": sys.executable, "SPARK_LOCAL_IP": HOST}
        settings = {
            "spark.driver.host": HOST,
            "spark.ui.enabled": "false",
            "spark.ui.showConsoleProgress": "false",
            "spark.sql.shuffle.partitions": "4",
            "spark.sql.warehouse.dir": str(self.folder / "warehouse"),
            "spark.scheduler.minRegisteredResourcesRatio": "1",
            "spark.cores.max": "2",
        }
        self.spark = SparkSession.builder.master(url).config(map=settings | self.settings).getOrCreate()
        self.callback(self.spark.stop)

    def kill_a_worker_midway(self, is_over, tasks):
        """Once a stage of so many `tasks` has done some and not all. Says whether that came to pass."""
        tracker = self.spark.sparkContext.statusTracker()
        while not is_over():
            for stage in filter(None, map(tracker.getStageInfo, tracker.getActiveStageIds())):
                if stage.numTasks == tasks and tasks // 4 <= stage.numCompletedTasks < tasks:
                    self.kill(self.workers[0])
                    return True
            time.sleep(0.02)
        return False
