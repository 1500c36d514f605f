package io.rondo.sns.web.view;

import java.util.List;
import java.util.Optional;

/** Some posts, and the address of the older ones if there may be any. */
public record Feed(List<Entry> entries, Optional<String> older) {}
