package io.rondo.proxy;

import com.google.common.base.Splitter;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;

/** An origin on loopback that says exactly the bytes that a test gives it. */
final class Site implements AutoCloseable {
  final List<String> heads = new CopyOnWriteArrayList<>();
  private final Map<String, Page> pages = new ConcurrentHashMap<>();
  private final ServerSocket listener = new ServerSocket(0, 2048, InetAddress.getLoopbackAddress());
  private final Set<Socket> sockets = ConcurrentHashMap.newKeySet();
  private final ExecutorService threads = Executors.newCachedThreadPool();

  interface Page {
    void serve(String head, Line line) throws Exception;
  }

  Site() throws IOException {
    threads.execute(this::accept);
  }

  private void accept() {
    try {
      while (true) {
        Socket socket = listener.accept();
        sockets.add(socket);
        threads.execute(() -> serve(socket));
      }
    } catch (IOException | RejectedExecutionException expected) {
      // The test is over.
    }
  }

  private void serve(Socket socket) {
    try (Line line = new Line(socket)) {
      for (String head = line.head(); !head.isEmpty(); head = line.head()) {
        heads.add(head);
        pages.get(Splitter.on(' ').splitToList(head).get(1)).serve(head, line);
      }
    } catch (Exception expected) {
      // The gateway hung up, as several tests make it.
    }
  }

  static String ok(String headers, String body) {
    return "HTTP/1.1 200 OK\r\n" + headers + "Content-Length: " + body.length() + "\r\n\r\n" + body;
  }

  String page(String path, Page page) {
    pages.put(path, page);
    return "http://" + authority() + path;
  }

  String page(String path, String response) {
    return page(path, (head, line) -> line.send(response));
  }

  int port() {
    return listener.getLocalPort();
  }

  String authority() {
    return "127.0.0.1:" + port();
  }

  long openConnections() {
    return sockets.stream().filter(socket -> !socket.isClosed()).count();
  }

  long visits(String path) {
    return heads.stream().filter(head -> head.contains(" " + path + " ")).count();
  }

  @Override
  public void close() throws IOException {
    listener.close();
    threads.shutdownNow();
    for (Socket socket : sockets) {
      socket.close();
    }
  }
}
