package io.rondo.benchmarks.soak;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.MoreFiles;
import com.google.common.util.concurrent.Uninterruptibles;
import io.rondo.core.Group;
import io.rondo.core.Node;
import io.rondo.core.identity.NodeId;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** A member's part in the token group: it multicasts, and writes a {@link Transcript}. */
final class Talker implements Group.Listener<String> {
  private static final Duration PERIOD = Duration.ofMillis(250);

  private final PrintStream transcript;
  private final Set<NodeId> heard = ConcurrentHashMap.newKeySet();
  private volatile int viewSize;

  Talker(Node node, Path file) throws IOException {
    transcript = new PrintStream(Files.newOutputStream(file), true, UTF_8);
    String life = MoreFiles.getNameWithoutExtension(file);
    Group<String> group =
        Workload.insist(
            () -> {
              Group<String> tried = node.group("soak", String.class);
              tried.join(this).join();
              return tried;
            });
    new Thread(() -> talk(group, life), "talker").start();
  }

  private static void talk(Group<String> group, String life) {
    for (long number = 1; ; number++) {
      // One that misses its deadline stays queued, so the transcript must have them all.
      String text = life + " " + number;
      var unused = Transcript.isSafe(number) ? group.sendSafe(text) : group.send(text);
      Uninterruptibles.sleepUninterruptibly(PERIOD);
    }
  }

  String awaitEveryone() throws InterruptedException {
    int all = Plan.MEMBERS.size();
    heard.clear();
    Orders.expect(
        () -> "the group has %d members, and %d are heard".formatted(viewSize, heard.size()),
        () -> viewSize == all && heard.size() == all);
    return "";
  }

  @Override
  public void onMessage(NodeId sender, String message) {
    transcript.println(message);
    heard.add(sender);
  }

  @Override
  public void onView(Group.View view) {
    transcript.println(Transcript.VIEW + view.epoch() + " " + view.members());
    viewSize = view.members().size();
  }

  @Override
  public void onTransition(List<NodeId> survivors) {
    transcript.println(Transcript.TRANSITION);
  }

  @Override
  public void onFailure(RuntimeException cause) {
    Orders.tellBroken("put out of the group: " + cause);
  }
}
