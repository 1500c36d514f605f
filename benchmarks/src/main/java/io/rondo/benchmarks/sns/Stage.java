package io.rondo.benchmarks.sns;

import static com.google.common.base.Preconditions.checkState;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.rondo.benchmarks.harness.Jvm;
import io.rondo.bloom.SearchIndex;
import io.rondo.chord.Chord;
import io.rondo.core.Network;
import io.rondo.core.Node;
import io.rondo.core.identity.Secret;
import io.rondo.sns.AccountId;
import io.rondo.sns.Enrolment;
import io.rondo.sns.Governance;
import io.rondo.sns.Invitation;
import io.rondo.sns.Member;
import io.rondo.sns.Profile;
import io.rondo.sns.Sns;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** A ring of three members on loopback, and a club on it whose devices each use a client. */
final class Stage implements AutoCloseable {
  private static final int MEMBERS = 3;
  private static final int JOINING_AT_ONCE = 8;

  private final Secret secret = Secret.generate();
  private final Network network = Network.withSecret(secret);
  private final List<Node> nodes = new ArrayList<>();
  private final Path folder = Files.createTempDirectory("rondo-sns");
  private final Node crowd;
  private final Member founder;

  Stage() throws IOException {
    for (int i = 0; i < MEMBERS; i++) {
      start(Node.builder(network, Chord.routing()).rule(SearchIndex.rule())).ready().join();
    }
    crowd = client();
    founder =
        device("founder")
            .found("Bench", Governance.OPERATOR, Profile.named("Founder"))
            .join()
            .member();
  }

  private Node start(Node.Builder builder) {
    Node node = (nodes.isEmpty() ? builder : builder.join(nodes.get(0).address())).start();
    nodes.add(node);
    return node;
  }

  private Node client() {
    return start(Node.builder(network, Chord.routing()).client());
  }

  Member founder() {
    return founder;
  }

  /** Returns the way to a device with a new client of its own. */
  Sns device(String name) {
    return Sns.on(client(), folder.resolve(name));
  }

  /** Runs {@link NewProcess} on a link code, and returns its lines. */
  List<String> deviceInNewProcess(String name, Invitation code, int posts) {
    ProcessBuilder builder =
        new ProcessBuilder(
            Jvm.command(
                NewProcess.class,
                List.of(),
                secret.reveal(),
                nodes.get(0).address(),
                folder.resolve(name).toString(),
                code.reveal(),
                Integer.toString(posts)));
    try (BufferedReader out =
        builder.redirectError(ProcessBuilder.Redirect.INHERIT).start().inputReader()) {
      return out.lines().toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Returns the way to one of many people, who share a client. */
  Sns person(int index) {
    return Sns.on(crowd, folder.resolve("person-" + index));
  }

  /** Makes {@code count} friends of the founder, and leaves their devices closed. */
  List<AccountId> addFriends(int count) {
    List<AccountId> friends = inWaves(count, JOINING_AT_ONCE, this::joinAndAsk);
    inWaves(count, 500, i -> founder.people().befriend(friends.get(i)));
    checkState(founder.people().friends().join().size() == count, "some are not friends");
    return friends;
  }

  private CompletableFuture<AccountId> joinAndAsk(int index) {
    return founder
        .club()
        .invite("")
        .thenCompose(invitation -> person(index).join(invitation, Profile.named("Person " + index)))
        .thenApply(Enrolment::member)
        .thenCompose(
            member ->
                member
                    .people()
                    .befriend(founder.id())
                    .thenRun(member::close)
                    .thenApply(asked -> member.id()));
  }

  @CanIgnoreReturnValue
  static <T> List<T> inWaves(int count, int width, IntFunction<CompletableFuture<T>> step) {
    List<T> results = new ArrayList<>();
    for (int first = 0; first < count; first += width) {
      IntStream.range(first, Math.min(count, first + width))
          .mapToObj(step)
          .toList()
          .forEach(each -> results.add(each.join()));
    }
    return results;
  }

  @Override
  public void close() throws IOException {
    founder.close();
    nodes.forEach(Node::halt);
    MoreFiles.deleteRecursively(folder, RecursiveDeleteOption.ALLOW_INSECURE);
  }
}
