package dev.basalt.core;

/** A cursor over one file, which also knows where in the file it stands. */
public abstract class FileCursor extends EntryCursor {
    /** How many of the file's entries sort below the current one. */
    public abstract int position();
}
