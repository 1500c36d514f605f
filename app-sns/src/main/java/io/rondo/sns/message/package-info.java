/** Private messages. */
package io.rondo.sns.message;
