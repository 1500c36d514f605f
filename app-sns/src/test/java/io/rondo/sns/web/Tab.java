package io.rondo.sns.web;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.primitives.Bytes;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.util.StringJoiner;

/** A signed-in browser that runs no script. */
final class Tab {
  private static final HttpClient HTTP =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  final URI root;
  final String setCookie;

  Tab(URI signInUrl) {
    HttpResponse<String> answer = send(HttpRequest.newBuilder(signInUrl));
    root = signInUrl.resolve(answer.headers().firstValue("Location").orElseThrow());
    setCookie = answer.headers().firstValue("Set-Cookie").orElseThrow();
  }

  static HttpResponse<String> send(HttpRequest.Builder request) {
    return HTTP.sendAsync(request.build(), BodyHandlers.ofString()).join();
  }

  String cookie() {
    return setCookie.substring(0, setCookie.indexOf(';'));
  }

  HttpRequest.Builder request(String path) {
    return HttpRequest.newBuilder(root.resolve(path))
        .header("Cookie", cookie())
        .header("Origin", "http://" + root.getAuthority());
  }

  HttpResponse<String> get(String path) {
    return send(request(path));
  }

  /** Returns a page that must exist. */
  String read(String path) {
    HttpResponse<String> page = get(path);
    assertThat(page.statusCode()).as(page.body()).isEqualTo(200);
    return page.body();
  }

  HttpRequest.Builder form(String path, String... namesAndValues) {
    StringJoiner body = new StringJoiner("&");
    for (int i = 0; i < namesAndValues.length; i += 2) {
      body.add(namesAndValues[i] + "=" + URLEncoder.encode(namesAndValues[i + 1], UTF_8));
    }
    return request(path)
        .header("Content-Type", "application/x-www-form-urlencoded")
        .POST(BodyPublishers.ofString(body.toString()));
  }

  /** Sends a form that must be taken, and returns the address that it leads to. */
  String submit(String path, String... namesAndValues) {
    return next(send(form(path, namesAndValues)));
  }

  /** As {@link #submit}, for a form with one file. */
  String upload(String path, byte[] content) {
    String head =
        "--cut\r\nContent-Disposition: form-data; name=\"file\"; filename=\"a\"\r\nContent-Type: application/octet-stream\r\n\r\n";
    return next(
        send(
            request(path)
                .header("Content-Type", "multipart/form-data; boundary=cut")
                .POST(
                    BodyPublishers.ofByteArray(
                        Bytes.concat(
                            head.getBytes(UTF_8), content, "\r\n--cut--\r\n".getBytes(UTF_8))))));
  }

  byte[] download(String path) {
    return HTTP.sendAsync(request(path).build(), BodyHandlers.ofByteArray()).join().body();
  }

  private String next(HttpResponse<String> answer) {
    assertThat(answer.statusCode()).as(answer.body()).isEqualTo(303);
    return answer.headers().firstValue("Location").orElseThrow().substring(root.getPath().length());
  }
}
