package io.rondo.benchmarks.soak;

import com.google.common.base.Splitter;
import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * What one process heard in the token group, and the guarantees that transcripts must meet. A
 * message is the life that sent it and a number from 1.
 */
final class Transcript {
  static final String VIEW = "view ";
  static final String TRANSITION = "transition";

  /** A view that was left for another, and the messages between the two. */
  private record Passage(String next, List<String> messages) {}

  private final String life;
  private final Set<String> messages = new LinkedHashSet<>();
  private final Map<String, Passage> passages = new HashMap<>();
  private final ListMultimap<String, String> safeByView = ArrayListMultimap.create();
  private final Map<String, Long> lastBySender = new HashMap<>();
  private final List<String> broken = new ArrayList<>();

  Transcript(String life, List<String> lines) {
    this.life = life;
    String view = "";
    boolean transitional = false;
    List<String> inView = new ArrayList<>();
    for (String line : lines) {
      if (line.startsWith(VIEW)) {
        if (!view.isEmpty()) {
          passages.put(view, new Passage(line, inView));
        }
        view = line;
        transitional = false;
        inView = new ArrayList<>();
      } else if (line.equals(TRANSITION)) {
        transitional = true;
      } else {
        inView.add(line);
        if (isSafe(hear(line)) && !transitional) {
          safeByView.put(view, line);
        }
      }
    }
  }

  static boolean isSafe(long number) {
    return number % 2 == 0;
  }

  private long hear(String message) {
    List<String> words = Splitter.on(' ').splitToList(message);
    String sender = words.get(0);
    long number = Long.parseLong(words.get(1));
    long last = lastBySender.getOrDefault(sender, 0L);
    if (number <= last || (sender.equals(life) && number != last + 1)) {
      broken.add("%s heard %s after number %d".formatted(life, message, last));
    }
    lastBySender.put(sender, number);
    messages.add(message);
    return number;
  }

  static long distinctMessages(List<Transcript> all) {
    return all.stream().flatMap(each -> each.messages.stream()).distinct().count();
  }

  /** Returns a line for each guarantee that these break. */
  static List<String> judge(List<Transcript> all) {
    List<String> broken = new ArrayList<>();
    for (Transcript one : all) {
      broken.addAll(one.broken);
      all.stream().filter(other -> !other.equals(one)).forEach(other -> one.compare(other, broken));
    }
    return broken;
  }

  private void compare(Transcript other, List<String> found) {
    if (!sharedWith(other).equals(other.sharedWith(this))) {
      found.add("%s and %s heard different orders".formatted(life, other.life));
    }
    other.passages.forEach(
        (view, theirs) -> {
          Passage ours = passages.get(view);
          if (ours != null && ours.next().equals(theirs.next()) && !ours.equals(theirs)) {
            found.add("%s and %s heard different messages in %s".formatted(life, other.life, view));
          }
          if (!other.messages.containsAll(safeByView.get(view))) {
            found.add(
                "%s missed a safe message that %s heard in %s".formatted(other.life, life, view));
          }
        });
  }

  private List<String> sharedWith(Transcript other) {
    return messages.stream().filter(other.messages::contains).toList();
  }
}
