package io.rondo.benchmarks;

import io.rondo.benchmarks.agreement.AgreementSuite;
import io.rondo.benchmarks.blob.BlobSuite;
import io.rondo.benchmarks.failover.FailoverSuite;
import io.rondo.benchmarks.interfaces.InterfacesSuite;
import io.rondo.benchmarks.locks.LocksSuite;
import io.rondo.benchmarks.pki.PkiSuite;
import io.rondo.benchmarks.proxy.ProxySuite;
import io.rondo.benchmarks.revocation.RevocationSuite;
import io.rondo.benchmarks.search.SearchSuite;
import io.rondo.benchmarks.sns.SnsSuite;
import io.rondo.benchmarks.soak.SoakSuite;
import io.rondo.benchmarks.sql.AnswersSuite;
import io.rondo.benchmarks.sql.SqlSuite;
import io.rondo.benchmarks.store.GrowthSuite;
import io.rondo.benchmarks.store.StoreSuite;
import io.rondo.benchmarks.token.TokenSuite;
import io.rondo.benchmarks.vpn.VpnSuite;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ScopeType;

/** The command behind {@code benchmarks/run}: each suite is a subcommand. */
@Command(
    name = "benchmarks/run",
    description = "Runs Rondo and its peers in turn on the same workload.",
    synopsisSubcommandLabel = "SUITE",
    subcommands = {
      StoreSuite.class,
      PkiSuite.class,
      RevocationSuite.class,
      FailoverSuite.class,
      TokenSuite.class,
      BlobSuite.class,
      GrowthSuite.class,
      VpnSuite.class,
      ProxySuite.class,
      LocksSuite.class,
      AgreementSuite.class,
      SqlSuite.class,
      AnswersSuite.class,
      SearchSuite.class,
      SnsSuite.class,
      InterfacesSuite.class,
      SoakSuite.class,
      All.class,
    })
public final class Benchmarks {
  @Option(names = "--help", usageHelp = true, scope = ScopeType.INHERIT, description = "Show this.")
  boolean help;

  Benchmarks() {}

  /** Runs the suite that {@code args} name, and exits with 0 only if every result was right. */
  public static void main(String[] args) {
    System.exit(new CommandLine(new Benchmarks()).execute(args));
  }
}
