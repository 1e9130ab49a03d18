package dev.basalt.fuzz;

import com.code_intelligence.jazzer.api.HookType;
import com.code_intelligence.jazzer.api.MethodHook;
import java.lang.invoke.MethodHandle;

/** Under Jazzer every CRC32C is zero, for writers and readers alike, so a changed byte reaches the parser behind it. */
public final class BlindChecksums {
    private BlindChecksums() {}

    @MethodHook(type = HookType.REPLACE, targetClassName = "java.util.zip.CRC32C", targetMethod = "getValue")
    public static long getValue(MethodHandle method, Object checksum, Object[] arguments, int hookId) {
        return 0;
    }
}
