package io.rondo.proxy.http;

import com.google.common.base.Splitter;
import com.google.common.primitives.Longs;
import io.netty.handler.codec.DateFormatter;
import io.netty.handler.codec.http.DefaultHttpHeadersFactory;
import io.netty.handler.codec.http.HttpDecoderConfig;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaderValues;
import io.netty.handler.codec.http.HttpHeaders;
import io.netty.handler.codec.http.HttpHeadersFactory;
import io.netty.handler.codec.http.HttpMessage;
import io.netty.handler.codec.http.HttpVersion;
import io.netty.util.AsciiString;
import java.util.Date;
import java.util.List;
import java.util.stream.Stream;

/** The rules for headers that both ends of a circuit apply. */
public final class Fields {
  /** The longest request or status line. */
  public static final int MAX_LINE_BYTES = 16 << 10;

  /** The most that the headers of one message may take. */
  public static final int MAX_HEADER_BYTES = 64 << 10;

  /** The most fields that a request may have. */
  public static final int MAX_REQUEST_FIELDS = 256;

  /** Netty throws at a longer one. */
  private static final int MAX_DATE_CHARS = 64;

  private static final int MAX_CHUNK_BYTES = 64 << 10;
  private static final HttpHeadersFactory CHECKED_ALREADY =
      DefaultHttpHeadersFactory.headersFactory().withValidation(false);
  private static final Splitter COMMAS = Splitter.on(',').trimResults().omitEmptyStrings();
  private static final List<AsciiString> OF_ONE_HOP =
      Stream.of(
              "connection",
              "keep-alive",
              "proxy-authenticate",
              "proxy-authentication-info",
              "proxy-authorization",
              "proxy-connection",
              "te",
              "trailer",
              "transfer-encoding",
              "upgrade")
          .map(AsciiString::cached)
          .toList();

  private Fields() {}

  /** Returns the limits of a decoder. */
  public static HttpDecoderConfig limits() {
    return new HttpDecoderConfig()
        .setMaxInitialLineLength(MAX_LINE_BYTES)
        .setMaxHeaderSize(MAX_HEADER_BYTES)
        .setMaxChunkSize(MAX_CHUNK_BYTES);
  }

  /** Returns new headers, for fields that have been checked already. */
  public static HttpHeaders empty() {
    return CHECKED_ALREADY.newHeaders();
  }

  /** Returns a copy that may be changed. */
  public static HttpHeaders copy(HttpHeaders headers) {
    return empty().add(headers);
  }

  /** Returns the members of a list, on however many lines it came. */
  public static List<String> list(HttpHeaders headers, CharSequence name) {
    return headers.contains(name)
        ? COMMAS.splitToList(String.join(",", headers.getAll(name)))
        : List.of();
  }

  /** Returns a date in milliseconds, or {@code otherwise} if it is missing or cannot be read. */
  public static long time(HttpHeaders headers, CharSequence name, long otherwise) {
    String text = headers.get(name);
    Date date =
        text == null || text.length() > MAX_DATE_CHARS ? null : DateFormatter.parseHttpDate(text);
    return date == null ? otherwise : date.toInstant().toEpochMilli();
  }

  /** Removes the fields that describe one connection. */
  public static void stripHopByHop(HttpHeaders headers) {
    for (String name : list(headers, HttpHeaderNames.CONNECTION)) {
      if (!HttpHeaderNames.CONTENT_LENGTH.contentEqualsIgnoreCase(name)) {
        headers.remove(name);
      }
    }
    OF_ONE_HOP.forEach(headers::remove);
  }

  /** Adds the fields that ask for WebSocket, or agree to it. */
  public static void addUpgrade(HttpHeaders headers) {
    headers.set("Connection", "Upgrade").set("Upgrade", HttpHeaderValues.WEBSOCKET);
  }

  /** Says whether the body is framed in one way only, and in one that is understood. */
  public static boolean isPlainlyFramed(HttpMessage message) {
    HttpHeaders headers = message.headers();
    if (!headers.contains(HttpHeaderNames.TRANSFER_ENCODING)) {
      return true;
    }
    List<String> codings = headers.getAll(HttpHeaderNames.TRANSFER_ENCODING);
    return codings.size() == 1
        && HttpHeaderValues.CHUNKED.contentEqualsIgnoreCase(codings.get(0))
        && message.protocolVersion().equals(HttpVersion.HTTP_1_1)
        && !headers.contains(HttpHeaderNames.CONTENT_LENGTH);
  }

  /**
   * Returns the Content-Length, or -1 if there is none.
   *
   * @throws Refusal unless it is one number
   */
  public static long length(HttpHeaders headers) {
    if (!headers.contains(HttpHeaderNames.CONTENT_LENGTH)) {
      return -1;
    }
    List<String> values = headers.getAll(HttpHeaderNames.CONTENT_LENGTH);
    Long length = values.size() == 1 ? Longs.tryParse(values.get(0)) : null;
    if (length == null || values.get(0).startsWith("-")) {
      throw new Refusal(400, "Content-Length is not one number");
    }
    return length;
  }
}
