/** What the templates show. The classes that are generated from them are in this package too. */
package io.rondo.sns.web.view;
