/** An invitation-only social network with no server. */
package io.rondo.sns;
