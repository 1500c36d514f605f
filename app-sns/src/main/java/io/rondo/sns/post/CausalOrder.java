package io.rondo.sns.post;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.HashMultimap;
import com.google.common.collect.Lists;
import com.google.common.collect.Multimaps;
import com.google.common.collect.SetMultimap;
import com.google.common.collect.Sets;
import io.rondo.sns.PostId;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/** Puts writings in an order in which each follows all that its author had seen. */
final class CausalOrder {
  private CausalOrder() {}

  /**
   * Sorts topologically, and otherwise by id, so all readers agree. A cycle can only be made on
   * purpose, and is broken at its least id.
   *
   * @param after what each writing directly follows; one that is not a key is passed over
   */
  static List<PostId> of(Map<PostId, List<PostId>> after) {
    SetMultimap<PostId, PostId> awaited = HashMultimap.create();
    after.forEach(
        (id, earlier) ->
            earlier.stream().filter(after::containsKey).forEach(it -> awaited.put(id, it)));
    SetMultimap<PostId, PostId> followers = Multimaps.invertFrom(awaited, HashMultimap.create());
    TreeSet<PostId> waiting = new TreeSet<>(awaited.keySet());
    TreeSet<PostId> ready = new TreeSet<>(Sets.difference(after.keySet(), waiting));
    List<PostId> order = new ArrayList<>();
    while (order.size() < after.size()) {
      PostId next = requireNonNull((ready.isEmpty() ? waiting : ready).pollFirst());
      order.add(next);
      for (PostId follower : followers.get(next)) {
        awaited.remove(follower, next);
        if (!awaited.containsKey(follower) && waiting.remove(follower)) {
          ready.add(follower);
        }
      }
    }
    return order;
  }

  /** Returns what a new writing must name to follow them all: those that nothing follows yet. */
  static List<PostId> heads(Map<PostId, List<PostId>> after) {
    Set<PostId> followed = new HashSet<>();
    Set<PostId> heads = new LinkedHashSet<>();
    for (PostId id : Lists.reverse(of(after))) {
      if (!followed.contains(id)) {
        heads.add(id);
      }
      followed.addAll(requireNonNull(after.get(id)));
    }
    return List.copyOf(heads);
  }
}
