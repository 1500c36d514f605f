import org.jspecify.annotations.NullMarked;

/** An invitation-only social network on Rondo's ring. */
@NullMarked
module io.rondo.sns {
  requires transitive io.rondo.core;
  requires static java.compiler;
  requires com.fasterxml.jackson.databind;
  requires com.google.common;
  requires gg.jte.runtime;
  requires io.rondo.bloom;
  requires io.rondo.pki;
  requires io.vertx.core;
  requires io.vertx.web;
  requires java.xml;
  // RDF4J needs it, and as an automatic module cannot say so.
  requires org.apache.commons.io;
  requires org.bouncycastle.provider;
  requires org.commonmark;
  requires org.commonmark.ext.autolink;
  requires org.commonmark.ext.gfm.strikethrough;
  requires org.commonmark.ext.gfm.tables;
  requires org.slf4j;
  requires rdf4j.common.exception;
  requires rdf4j.common.io;
  requires rdf4j.common.xml;
  requires rdf4j.model;
  requires rdf4j.model.api;
  requires rdf4j.model.vocabulary;
  requires rdf4j.rio.api;
  requires rdf4j.rio.rdfxml;
  requires rdf4j.rio.turtle;

  exports io.rondo.sns;
  exports io.rondo.sns.foaf;
  exports io.rondo.sns.web;
  exports io.rondo.sns.web.view to
      gg.jte.runtime;

  opens io.rondo.sns to
      com.fasterxml.jackson.databind;
  opens io.rondo.sns.account to
      com.fasterxml.jackson.databind;
  opens io.rondo.sns.audience to
      com.fasterxml.jackson.databind;
  opens io.rondo.sns.community to
      com.fasterxml.jackson.databind;
  opens io.rondo.sns.member to
      com.fasterxml.jackson.databind;
  opens io.rondo.sns.message to
      com.fasterxml.jackson.databind;
  opens io.rondo.sns.post to
      com.fasterxml.jackson.databind;
  opens io.rondo.sns.record to
      com.fasterxml.jackson.databind;
}
