package io.rondo.sns.record;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Comparator.comparing;
import static java.util.Comparator.naturalOrder;

import com.google.common.collect.Comparators;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * One device's copy of a document. It has one version, unless it took over a removed device's.
 *
 * <p>A version carries a vector clock, and so a reader can tell which versions others have
 * replaced, and which were written unaware of each other.
 */
record Sheet(List<Version> versions) {
  private static final int MAX_VERSIONS = 256;

  /** A value, which is empty for a removal, and the last write of each device that it has seen. */
  @SuppressWarnings("ArrayRecordComponent") // Versions are compared by their clocks.
  record Version(Map<String, Stamp> seen, byte[] value) {
    boolean hasSeen(Version other) {
      return other.seen.entrySet().stream()
          .allMatch(
              write ->
                  seen.getOrDefault(write.getKey(), Stamp.ZERO).compareTo(write.getValue()) >= 0);
    }

    Stamp time() {
      return seen.values().stream().max(naturalOrder()).orElse(Stamp.ZERO);
    }
  }

  Sheet {
    checkArgument(versions.size() <= MAX_VERSIONS, "too many versions");
  }

  /** Returns the versions that no other has seen, the newest first. */
  static Sheet merge(Collection<Sheet> sheets) {
    List<Version> live = new ArrayList<>();
    for (Sheet sheet : sheets) {
      for (Version version : sheet.versions) {
        if (live.stream().noneMatch(other -> other.hasSeen(version))) {
          live.removeIf(version::hasSeen);
          live.add(version);
        }
      }
    }
    live.sort(comparing(Version::time).reversed().thenComparing(Version::value, Arrays::compare));
    return new Sheet(live.subList(0, Math.min(live.size(), MAX_VERSIONS)));
  }

  /** Returns a sheet whose one version replaces all of this one's. */
  Sheet replacedBy(byte[] value, Pen pen) {
    Map<String, Stamp> seen = new TreeMap<>();
    for (Version version : versions) {
      version.seen.forEach((device, stamp) -> seen.merge(device, stamp, Comparators::max));
    }
    Stamp latest = versions.isEmpty() ? Stamp.ZERO : versions.get(0).time();
    seen.put(pen.device().id().abbreviated(), latest.next(pen.clock()));
    return new Sheet(List.of(new Version(seen, value)));
  }

  List<byte[]> values() {
    return versions.stream().map(Version::value).filter(value -> value.length > 0).toList();
  }

  static <T> List<T> decode(List<byte[]> values, Class<T> type) {
    return values.stream().flatMap(value -> Format.decode(value, type).stream()).toList();
  }

  static Optional<Sheet> parse(byte[] bytes) {
    return Format.decode(bytes, Sheet.class);
  }
}
