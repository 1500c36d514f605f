package io.rondo.benchmarks.sns;

import com.google.common.base.Stopwatch;
import io.rondo.chord.Chord;
import io.rondo.core.Network;
import io.rondo.core.Node;
import io.rondo.core.identity.Secret;
import io.rondo.sns.Invitation;
import io.rondo.sns.Member;
import io.rondo.sns.Post;
import io.rondo.sns.Sns;
import java.nio.file.Path;
import java.util.List;

/** A new device in a JVM that has compiled nothing. It prints its time, and then the timeline. */
public final class NewProcess {
  private NewProcess() {}

  /** Takes the network's secret, a seed, a folder, a link code and the size of the page. */
  public static void main(String[] args) {
    Network network = Network.withSecret(Secret.parse(args[0]));
    try (Node node = Node.builder(network, Chord.routing()).client().join(args[1]).start()) {
      node.ready().join();
      Stopwatch watch = Stopwatch.createStarted();
      try (Member device = Sns.on(node, Path.of(args[2])).link(Invitation.parse(args[3])).join()) {
        List<Post> page = device.posts().timeline(Integer.parseInt(args[4])).join().posts();
        System.out.println(SnsSuite.millis(watch));
        page.forEach(post -> System.out.println(post.text()));
      }
    }
  }
}
