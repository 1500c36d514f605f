package io.rondo.sns.web;

import java.util.Map;

/** A template's name, and its parameters but for the page. */
record View(String template, Map<String, Object> parameters) {}
