/** The file layer, through which all I/O goes, and the framing that files share. Internal to Basalt. */
@NullMarked
package dev.basalt.core.io;

import org.jspecify.annotations.NullMarked;
