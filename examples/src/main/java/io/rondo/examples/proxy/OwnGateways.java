package io.rondo.examples.proxy;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.rondo.core.transport.Address;
import io.rondo.examples.home.Home;
import io.rondo.examples.home.PrivateFiles;
import java.io.IOException;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;

/**
 * The addresses at which a home's own nodes are gateways. They are among its seeds, and a proxy
 * that joined through one could not use it. Each is a file, as nodes start side by side.
 */
record OwnGateways(Home home) {
  private Path markOf(Address address) {
    return home.directory()
        .resolve("gateways")
        .resolve(URLEncoder.encode(address.toString(), UTF_8));
  }

  void note(Address node, boolean isGateway) throws IOException {
    Path mark = markOf(node);
    if (isGateway) {
      PrivateFiles.createDirectory(home.directory().resolve("gateways"));
      Files.write(mark, new byte[0]);
    } else {
      Files.deleteIfExists(mark);
    }
  }

  List<Address> lastAmong(List<Address> seeds) {
    return seeds.stream().sorted(Comparator.comparing(it -> Files.exists(markOf(it)))).toList();
  }
}
