/**
 * The WildFly extension: {@code /subsystem=warren}, the services that run the adapter, and the
 * processors that connect deployments to it. WildFly's management and service threads call in here;
 * nothing here keeps state of its own.
 */
@NullMarked
package io.warren.extension.wildfly;

import org.jspecify.annotations.NullMarked;
