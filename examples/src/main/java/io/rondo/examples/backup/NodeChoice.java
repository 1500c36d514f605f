package io.rondo.examples.backup;

import io.rondo.examples.home.Home;
import io.rondo.examples.home.NodeFolders;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The {@code --port} option, which picks one of a home's nodes. */
final class NodeChoice {
  @Option(
      names = "--port",
      paramLabel = "PORT",
      description = "Only the node of this port (default: all).")
  private @Nullable Integer port;

  List<Path> foldersIn(Home home) throws IOException {
    return NodeFolders.all(home).stream()
        .filter(folder -> port == null || folder.endsWith(NodeFolders.nameFor(port)))
        .toList();
  }

  boolean isNamed() {
    return port != null;
  }

  @Override
  public String toString() {
    return port == null ? "node" : "node of port " + port;
  }
}
