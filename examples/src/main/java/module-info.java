import org.jspecify.annotations.NullMarked;

/** The {@code rondo} command. */
@NullMarked
open module io.rondo.examples {
  requires com.fasterxml.jackson.databind;
  requires com.fasterxml.jackson.dataformat.csv;
  requires com.google.common;
  requires info.picocli;
  requires io.rondo.bloom;
  requires io.rondo.chord;
  requires io.rondo.core;
  requires io.rondo.pki;
  requires io.rondo.proxy;
  requires io.rondo.sns;
  requires io.rondo.vdb;
  requires io.rondo.vpn;
  requires io.rondo.symphony;
  requires io.vertx.core;
  requires io.vertx.web;
  requires jdk.httpserver;
}
