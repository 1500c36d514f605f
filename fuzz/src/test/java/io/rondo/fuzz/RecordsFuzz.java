package io.rondo.fuzz;

import com.google.common.base.Throwables;
import com.google.common.reflect.ClassPath;
import io.rondo.core.coordination.VectorClock;
import io.rondo.core.identity.Share;
import io.rondo.vdb.range.Unpacker;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/**
 * What travels inside other messages: every static reader of bytes in the library, found by its
 * signature. Their callers take any exception for a refusal, so this looks for errors and for cost.
 */
public final class RecordsFuzz implements Target {
  private final List<Method> readers;

  public RecordsFuzz() throws IOException {
    readers =
        ClassPath.from(getClass().getClassLoader()).getAllClasses().stream()
            .filter(type -> type.getName().matches("io\\.rondo\\.(core|bloom|vdb|pki|sns)\\..*"))
            .filter(type -> !type.getName().matches(".*\\.(h2|pg|web|foaf|disk|sim)\\..*"))
            .flatMap(type -> Stream.of(type.load().getDeclaredMethods()))
            .filter(RecordsFuzz::isReader)
            .sorted(Comparator.comparing(Method::toString))
            .toList();
    readers.forEach(reader -> reader.setAccessible(true));
  }

  private static boolean isReader(Method method) {
    return Modifier.isStatic(method.getModifiers())
        && method.getName().matches("of|read|decode|parse|fromBytes")
        && method.getParameterCount() == 1
        && List.of(byte[].class, Unpacker.class).contains(method.getParameterTypes()[0]);
  }

  @Override
  public List<byte[]> seeds() {
    List<byte[]> samples =
        List.of(
            Inputs.of("\2".repeat(64)),
            Inputs.identity(1).toPublic().toBytes(),
            Share.split(new byte[4], 2, 3).get(0).toBytes(),
            VectorClock.ZERO.tick(Inputs.identity(1).id()).toBytes());
    List<byte[]> seeds = new ArrayList<>();
    for (int i = 0; i < readers.size(); i++) {
      for (byte[] sample : samples) {
        seeds.add(Inputs.of(i, sample));
      }
    }
    return seeds;
  }

  @Override
  public void accept(byte[] input) throws IllegalAccessException {
    Method reader = readers.get(Inputs.choice(input, readers.size()));
    byte[] bytes = Inputs.rest(input);
    Object argument = reader.getParameterTypes()[0].isArray() ? bytes : new Unpacker(bytes);
    try {
      reader.invoke(null, argument);
    } catch (InvocationTargetException e) {
      Throwables.throwIfInstanceOf(e.getCause(), Error.class);
    }
  }
}
