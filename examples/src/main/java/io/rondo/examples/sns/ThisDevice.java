package io.rondo.examples.sns;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.rondo.examples.cli.Exit;
import io.rondo.examples.cli.Failure;
import io.rondo.examples.cli.Failures;
import io.rondo.examples.cli.Terminal;
import io.rondo.examples.home.Folder;
import io.rondo.examples.home.FolderSocket;
import io.rondo.examples.home.Home;
import io.rondo.sns.web.Seat;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * The home's folder of the social network, with its node and its account. One process has it at a
 * time; while that is {@code sns serve}, other commands hand their errands to it.
 */
final class ThisDevice implements AutoCloseable {
  static final String FOLDER = "sns";
  static final String ACCOUNT = "account";

  private static final String SOCKET = "socket";
  private static final ObjectMapper JSON = new ObjectMapper();

  private final Folder folder;
  private final HomeUplink uplink;
  private final Seat seat;

  record Reply(int status, String text) {}

  ThisDevice(DeviceOptions options, Terminal terminal, boolean staying) throws IOException {
    folder = options.network.home(terminal).claim(FOLDER);
    uplink = new HomeUplink(options, folder, terminal, staying);
    seat = new Seat(folder.path().resolve(ACCOUNT), uplink);
  }

  /** Has {@code sns serve} run the errand if it is running, and otherwise runs it here. */
  static String run(Errand errand, DeviceOptions options, Terminal terminal) throws IOException {
    Home home = options.network.home(terminal);
    if (!isServed(home)) {
      options.checkListen();
      try (ThisDevice device = new ThisDevice(options, terminal, false)) {
        return errand.run(device);
      }
    }
    if (options.listen != null || options.advertise != null) {
      throw Failure.badInput("`rondo sns serve` is running; give --listen and --advertise to it");
    }
    return handOver(errand, home);
  }

  static String handOver(Errand errand, Home home) throws IOException {
    String answer = FolderSocket.ask(socket(home), JSON.writeValueAsString(errand));
    Reply reply = JSON.readValue(answer, Reply.class);
    if (reply.status() != Exit.DONE.status()) {
      throw new Failure(new Exit(reply.status()), "%s", reply.text());
    }
    return reply.text();
  }

  static boolean isServed(Home home) throws IOException {
    Path socket = socket(home);
    return Files.exists(socket) && FolderSocket.answersAt(socket);
  }

  private static Path socket(Home home) {
    return home.directory().resolve(FOLDER).resolve(SOCKET);
  }

  FolderSocket takeErrands() throws IOException {
    return FolderSocket.open(
        folder.path().resolve(SOCKET), request -> JSON.valueToTree(answer(request)).toString());
  }

  private Reply answer(String request) {
    try {
      return new Reply(Exit.DONE.status(), JSON.readValue(request, Errand.class).run(this));
    } catch (IOException | RuntimeException e) {
      Failure failure = Failures.explain(e);
      return new Reply(failure.exit().status(), String.valueOf(failure.getMessage()));
    }
  }

  /** Opens the account, if there is one, and notes the ring's members. Returns what went wrong. */
  String keepUp() {
    try {
      if (seat.isTaken()) {
        seat.member();
        uplink.rememberMembers();
      }
      return "";
    } catch (IOException | RuntimeException e) {
      return String.valueOf(Failures.explain(e).getMessage());
    }
  }

  Path folder() {
    return folder.path();
  }

  HomeUplink uplink() {
    return uplink;
  }

  Seat seat() {
    return seat;
  }

  @Override
  public void close() throws IOException {
    try (folder;
        uplink) {
      seat.close();
    }
  }
}
