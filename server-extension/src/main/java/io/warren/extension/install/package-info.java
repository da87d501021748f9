/**
 * The {@code install} and {@code uninstall} commands. They run on the command's main thread,
 * outside any server, and drive the server's own tools as child processes.
 */
@NullMarked
package io.warren.extension.install;

import org.jspecify.annotations.NullMarked;
