/* Making and destroying the overlay's Vulkan objects, by the name of the next layer's function. */
#ifndef VKLAP_LAYER_OVERLAY_OWN_OBJECTS_H
#define VKLAP_LAYER_OVERLAY_OWN_OBJECTS_H

/* Whether it succeeded. A failed call may write anything to the handle, so that is made null. */
#define MAKE_OWN(device, function, info, out)                                                      \
    ((device)->next.function((device)->handle, info, NULL, out) == VK_SUCCESS ||                   \
     (*(out) = VK_NULL_HANDLE, false))

#define DESTROY_OWN(device, function, object)                                                      \
    ((object) ? (device)->next.function((device)->handle, object, NULL) : (void)0)

#endif
