package io.rondo.benchmarks.agreement;

import io.rondo.benchmarks.harness.Pace;
import io.rondo.benchmarks.harness.Trials;
import java.io.IOException;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/** {@code benchmarks/run agreement}: one group of three voters beside a cluster of three etcds. */
@Command(
    name = "agreement",
    description = {
      "Synced writes and linearizable reads beside etcd, failover, and idle groups (about 5 minutes).",
      "It needs Debian's etcd-server, golang-etcd-server-dev and golang-go."
    },
    footer = "%nExample: benchmarks/run agreement --warmup 10 --only rondo,etcd")
@SuppressWarnings("NullAway.Init") // Picocli sets the fields.
public final class AgreementSuite implements Callable<Integer> {
  @Spec CommandSpec spec;
  @Mixin Pace pace;
  @Mixin Workload workload;

  AgreementSuite() {}

  @Override
  public Integer call() throws IOException, InterruptedException {
    Trials trials = new Trials(spec, pace);
    if (workload.includes(Workload.Part.rondo)
        || workload.includes(Workload.Part.idle)
        || workload.includes(Workload.Part.failover)) {
      trials.run(RondoTrial.class);
    }
    if (workload.includes(Workload.Part.etcd)) {
      trials.run(EtcdTrial.class);
    }
    return trials.finish(
        trials.figures().table("3 voters on disk, " + Workload.IN_FLIGHT + " in flight", "rondo"));
  }
}
