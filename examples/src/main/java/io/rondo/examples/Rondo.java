package io.rondo.examples;

import io.rondo.examples.atomic.AtomicCommand;
import io.rondo.examples.atomic.LockCommand;
import io.rondo.examples.backup.BackupCommand;
import io.rondo.examples.backup.RestoreCommand;
import io.rondo.examples.blob.BlobCommand;
import io.rondo.examples.cli.Shell;
import io.rondo.examples.cli.Terminal;
import io.rondo.examples.demo.DemoCommand;
import io.rondo.examples.group.GroupCommand;
import io.rondo.examples.home.InviteCommand;
import io.rondo.examples.home.JoinCommand;
import io.rondo.examples.node.NodeCommand;
import io.rondo.examples.node.RingCommand;
import io.rondo.examples.node.SecretCommand;
import io.rondo.examples.pki.PkiCommand;
import io.rondo.examples.proxy.ProxyCommand;
import io.rondo.examples.proxy.TrusteesCommand;
import io.rondo.examples.search.SearchCommand;
import io.rondo.examples.sim.SimCommand;
import io.rondo.examples.sns.SnsCommand;
import io.rondo.examples.sql.SqlCommand;
import io.rondo.examples.status.AcceptLossCommand;
import io.rondo.examples.status.StatusCommand;
import io.rondo.examples.store.DumpCommand;
import io.rondo.examples.store.GetCommand;
import io.rondo.examples.store.LoadCommand;
import io.rondo.examples.store.PutCommand;
import io.rondo.examples.store.RemoveCommand;
import io.rondo.examples.store.WatchCommand;
import io.rondo.examples.trust.TrustCommand;
import io.rondo.examples.vpn.VpnCommand;
import java.util.List;
import java.util.Objects;
import picocli.CommandLine.Command;
import picocli.CommandLine.IVersionProvider;
import picocli.CommandLine.Option;
import picocli.CommandLine.ScopeType;

/** The {@code rondo} command: its entry point, and the list of its subcommands. */
@Command(
    name = "rondo",
    description = "Runs a ring of equal nodes that stores data, and talks to it.",
    footer = {"%nExample:", "  rondo demo"},
    versionProvider = Rondo.Version.class)
public final class Rondo {
  static final List<Class<?>> COMMANDS =
      List.of(
          DemoCommand.class,
          SecretCommand.class,
          NodeCommand.class,
          InviteCommand.class,
          JoinCommand.class,
          PutCommand.class,
          GetCommand.class,
          RemoveCommand.class,
          WatchCommand.class,
          LoadCommand.class,
          DumpCommand.class,
          BlobCommand.class,
          AtomicCommand.class,
          LockCommand.class,
          PkiCommand.class,
          TrustCommand.class,
          VpnCommand.class,
          GroupCommand.class,
          SqlCommand.class,
          SearchCommand.class,
          SnsCommand.class,
          ProxyCommand.class,
          TrusteesCommand.class,
          RingCommand.class,
          StatusCommand.class,
          AcceptLossCommand.class,
          BackupCommand.class,
          RestoreCommand.class,
          SimCommand.class,
          CompletionCommand.class);

  @Option(
      names = "--help",
      usageHelp = true,
      scope = ScopeType.INHERIT,
      description = "Show this help.")
  boolean help;

  @Option(names = "--version", versionHelp = true, description = "Show the version.")
  boolean version;

  static final class Version implements IVersionProvider {
    @Override
    public String[] getVersion() {
      String built = Rondo.class.getPackage().getImplementationVersion();
      return new String[] {"rondo " + Objects.requireNonNullElse(built, "(not packaged)")};
    }
  }

  Rondo() {}

  /** Runs the command, and exits with its status. */
  public static void main(String[] args) {
    System.exit(run(Terminal.system(), args));
  }

  /** Runs the command in this process, and returns its exit status. */
  public static int run(Terminal terminal, String... args) {
    return Shell.run(new Rondo(), COMMANDS, terminal, args).status();
  }
}
