/** Reads and writes FOAF files. */
package io.rondo.sns.foaf;
