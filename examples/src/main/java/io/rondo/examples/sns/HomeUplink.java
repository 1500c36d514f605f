package io.rondo.examples.sns;

import static io.rondo.examples.home.NodeFolders.ROUTING;
import static io.rondo.examples.node.Resident.LISTEN;

import io.rondo.core.Node;
import io.rondo.core.async.Futures;
import io.rondo.core.error.RefusedException;
import io.rondo.core.error.UndiallableException;
import io.rondo.core.error.UnreachableException;
import io.rondo.core.error.WrongRoutingException;
import io.rondo.core.transport.Address;
import io.rondo.core.transport.Peer;
import io.rondo.examples.cli.Terminal;
import io.rondo.examples.home.Advice;
import io.rondo.examples.home.Copies;
import io.rondo.examples.home.Folder;
import io.rondo.examples.home.Home;
import io.rondo.examples.home.NetworkOptions;
import io.rondo.examples.home.Pass;
import io.rondo.examples.home.WayIn;
import io.rondo.examples.node.Resident;
import io.rondo.examples.node.Standing;
import io.rondo.sns.Club;
import io.rondo.sns.web.Uplink;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletionException;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Reaches the network of a home, and founds one or takes up an invitation if it has none.
 *
 * <p>The device holds copies if it founds the ring, is told where to listen, or its user has agreed
 * to. It then listens on loopback if the whole ring does, and otherwise on every interface. If the
 * ring cannot dial it, it is a client.
 */
final class HomeUplink implements Uplink, AutoCloseable {
  static final String ADVERTISE = "advertise";
  static final String SHARE = "share";

  private static final Duration PATIENCE = Duration.ofSeconds(2);
  private static final int CATCH_UP_ROUNDS = 30;
  private static final int MAX_SEEDS = 8;

  private final DeviceOptions options;
  private final Home home;
  private final Folder folder;
  private final Terminal terminal;
  private final boolean staying;
  private boolean undiallable;
  private @Nullable Resident resident;
  private @Nullable Standing standing;

  /** A command that is not {@code staying} does not become a member only to leave again. */
  HomeUplink(DeviceOptions options, Folder folder, Terminal terminal, boolean staying) {
    this.options = options;
    this.home = options.network.home(terminal);
    this.folder = folder;
    this.terminal = terminal;
    this.staying = staying;
  }

  @Override
  public synchronized Node enter(String wayIn, boolean share) throws IOException {
    WayIn.takeUp(wayIn, options.network, terminal);
    folder.keep(SHARE, Boolean.toString(share));
    return connect();
  }

  @Override
  public synchronized Node connect() throws IOException {
    for (int round = 0; ; round++) {
      Resident running = resident != null ? resident : start();
      resident = running;
      try {
        running.node().ready(PATIENCE).join();
        checkStanding();
        remember(running);
        return running.node();
      } catch (CompletionException e) {
        checkStanding();
        Throwable cause = Futures.cause(e);
        if (round == CATCH_UP_ROUNDS || !overcome(cause)) {
          throw Advice.notIn(cause, home);
        }
      }
    }
  }

  /** Throws if the machine is out for good. A member would go on as a ring of its own. */
  synchronized void checkStanding() {
    if (resident != null && standing != null) {
      standing.check(resident.node(), terminal);
    }
  }

  /** Copies the device's share of the club's data, if it has one. */
  synchronized void copyData(Path target) throws IOException {
    Copies.requireInReach(target);
    if (resident != null && resident.listening().isPresent()) {
      resident.node().backup(target).join();
    } else {
      DeviceBackup.copyUnopened(folder, target, terminal);
    }
  }

  /** Prepares another try, if one could go better. */
  private boolean overcome(Throwable problem) throws IOException {
    if (problem instanceof WrongRoutingException wrong) {
      folder.keep(ROUTING, wrong.ringRouting());
    } else if (options.listen == null && isFailedDialBack(problem)) {
      if (problem instanceof UnreachableException && recall(LISTEN).isPresent()) {
        return true; // It has been dialled before and holds data, so it waits for the verdict.
      }
      terminal.note("This computer keeps no copies, as %s.", problem.getMessage());
      undiallable = true;
      folder.keep(SHARE, Boolean.toString(false)); // Or every start would wait for the same answer.
    } else {
      return !(problem instanceof RefusedException || problem instanceof UnreachableException);
    }
    close();
    return true;
  }

  /** The ring first reports this as unreachable, and only after several tries as a refusal. */
  private static boolean isFailedDialBack(Throwable problem) {
    return problem instanceof UndiallableException
        || (problem instanceof RefusedException refusal
            && refusal.reason() == RefusedException.Reason.WRONG_ADDRESS);
  }

  private Resident start() throws IOException {
    List<Address> named = options.network.namedSeeds(terminal);
    Pass pass =
        named.isEmpty() && options.network.pass(terminal).isEmpty() ? home.foundNetwork() : pass();
    standing = new Standing(pass);
    Optional<Address> listen =
        options.listen != null ? Optional.of(options.listen) : recall(LISTEN);
    if (listen.isEmpty()) {
      listen = usualAddress(Stream.concat(named.stream(), home.seeds().stream()).toList());
    }
    if (listen.isEmpty() || undiallable) {
      return Resident.client(home, pass, named);
    }
    return Resident.member(home, pass, named, folder, listen.get(), advertised().orElse(null));
  }

  private Optional<Address> usualAddress(List<Address> seeds) throws IOException {
    boolean share = folder.recall(SHARE).map(Boolean::parseBoolean).orElse(false);
    boolean local = seeds.stream().allMatch(NetworkOptions::isLoopback);
    return seeds.isEmpty() || (staying && share)
        ? Optional.of(new Address(local ? "127.0.0.1" : "0.0.0.0", 0))
        : Optional.empty();
  }

  /** A new address to listen on ends what was advertised for the old one. */
  private Optional<Address> advertised() throws IOException {
    return options.advertise != null || options.listen != null
        ? Optional.ofNullable(options.advertise)
        : recall(ADVERTISE);
  }

  private Optional<Address> recall(String name) throws IOException {
    return folder.recall(name).map(Address::parse);
  }

  private void remember(Resident ready) throws IOException {
    if (ready.listening().isPresent()) {
      folder.keep(LISTEN, ready.listening().get().toString());
      folder.keep(ADVERTISE, advertised().map(Address::toString).orElse(""));
    }
    rememberMembers();
  }

  /** Keeps the ring's present members as seeds, so that the device outlives those it joined by. */
  synchronized void rememberMembers() throws IOException {
    if (resident != null) {
      home.remember(pass(), seeds(resident.node()));
    }
  }

  @Override
  public boolean enrols() throws IOException {
    return WayIn.enrols(pass(), home);
  }

  @Override
  public synchronized String wayIn(String machine) throws IOException {
    return WayIn.to(machine, pass(), seeds(connect()), Club.USUAL_LIFETIME, home, terminal);
  }

  private static List<Address> seeds(Node node) {
    return node.members().join().stream().map(Peer::address).limit(MAX_SEEDS).toList();
  }

  private Pass pass() throws IOException {
    return options.network.pass(terminal).orElseThrow(() -> Advice.noNetwork(home));
  }

  @Override
  public synchronized void close() {
    if (resident != null) {
      resident.close();
      resident = null;
    }
  }
}
