package io.rondo.sns.web.view;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import com.google.common.html.HtmlEscapers;
import gg.jte.Content;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.commonmark.Extension;
import org.commonmark.ext.autolink.AutolinkExtension;
import org.commonmark.ext.gfm.strikethrough.StrikethroughExtension;
import org.commonmark.ext.gfm.tables.TablesExtension;
import org.commonmark.node.Image;
import org.commonmark.node.Link;
import org.commonmark.node.Node;
import org.commonmark.parser.Parser;
import org.commonmark.renderer.NodeRenderer;
import org.commonmark.renderer.html.HtmlNodeRendererContext;
import org.commonmark.renderer.html.HtmlRenderer;

/**
 * Turns members' Markdown into HTML that runs nothing and loads nothing: tags show as they were
 * typed, and an image becomes a link to it.
 */
final class Markdown {
  /** The renderer recurses, so a deeper text is shown as it was typed. */
  private static final int MAX_DEPTH = 64;

  /** A reference repeats its target at each use, so a short text could fill a reader's memory. */
  private static final int MAX_TARGET_CHARS_A_CHAR = 16;

  private static final CharMatcher PIPE = CharMatcher.is('|');
  private static final List<Extension> EXTENSIONS =
      List.of(
          AutolinkExtension.create(), StrikethroughExtension.create(), TablesExtension.create());
  private static final Parser PARSER = Parser.builder().extensions(EXTENSIONS).build();

  private Markdown() {}

  /** Renders text whose links can only lead to the web or to a mail address. */
  static Content of(String text) {
    return of(text, name -> Optional.empty());
  }

  /** As {@link #of(String)}, where {@code pages} gives the URL for a link to a bare name. */
  static Content of(String text, Function<String, Optional<String>> pages) {
    return output -> output.writeContent(html(text, pages));
  }

  static String html(String text, Function<String, Optional<String>> pages) {
    if (mostCellsIn(text) > text.length()) {
      return asTyped(text);
    }
    Node document = PARSER.parse(text);
    if (isDeeperThan(MAX_DEPTH, document)
        || targetCharsIn(document) > (long) MAX_TARGET_CHARS_A_CHAR * text.length()) {
      return asTyped(text);
    }
    return HtmlRenderer.builder()
        .extensions(EXTENSIONS)
        .escapeHtml(true)
        .softbreak("<br>\n")
        .nodeRendererFactory(context -> new Links(context, pages))
        .build()
        .render(document);
  }

  private static String asTyped(String text) {
    return "<pre>" + HtmlEscapers.htmlEscaper().escape(text) + "</pre>";
  }

  /** The parser fills each short row of a table up to the header's width, which can square it. */
  private static long mostCellsIn(String text) {
    long cells = 0;
    int width = 0;
    for (String line : text.lines().toList()) {
      width = line.isEmpty() ? 0 : Math.max(width, PIPE.countIn(line));
      cells += width;
    }
    return cells;
  }

  private static long targetCharsIn(Node node) {
    return targetOf(node).length() + children(node).mapToLong(Markdown::targetCharsIn).sum();
  }

  private static String targetOf(Node node) {
    return node instanceof Link link
        ? link.getDestination()
        : node instanceof Image image ? image.getDestination() : "";
  }

  private static boolean isDeeperThan(int depth, Node node) {
    return depth == 0 || children(node).anyMatch(child -> isDeeperThan(depth - 1, child));
  }

  private static Stream<Node> children(Node node) {
    return Stream.iterate(node.getFirstChild(), child -> child != null, Node::getNext);
  }

  private record Links(HtmlNodeRendererContext context, Function<String, Optional<String>> pages)
      implements NodeRenderer {
    @Override
    public Set<Class<? extends Node>> getNodeTypes() {
      return Set.of(Link.class, Image.class);
    }

    @Override
    public void render(Node node) {
      String target = targetOf(node);
      Optional<Map<String, String>> anchor = anchor(target);
      anchor.ifPresent(attributes -> context.getWriter().tag("a", attributes));
      if (node.getFirstChild() == null) {
        context.getWriter().text(target);
      }
      children(node).forEach(context::render);
      anchor.ifPresent(attributes -> context.getWriter().tag("/a"));
    }

    private Optional<Map<String, String>> anchor(String target) {
      if (Stream.of("https://", "http://", "mailto:")
          .anyMatch(Ascii.toLowerCase(target)::startsWith)) {
        return Optional.of(Map.of("href", target, "rel", "noreferrer", "target", "_blank"));
      }
      return pages.apply(target).map(url -> Map.of("href", url));
    }
  }
}
