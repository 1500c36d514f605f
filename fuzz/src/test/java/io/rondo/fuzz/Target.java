package io.rondo.fuzz;

import java.util.List;

/** One decoder under test. It may keep files in the working directory, which is its own. */
public interface Target {
  /** Returns valid inputs to start from. */
  List<byte[]> seeds() throws Exception;

  /**
   * Decodes an input. It catches the decoder's declared refusal; all that it throws is a finding.
   */
  void accept(byte[] input) throws Exception;
}
