#include "layer/device/physical.h"

#include <stdio.h>

bool physical_open(struct physical *physical, VkPhysicalDevice handle)
{
    const struct instance *instance = instance_find(handle);
    *physical = (struct physical){.instance = instance, .handle = handle};
    instance->next.GetPhysicalDeviceProperties(handle, &physical->properties);
    uint32_t version = physical->properties.apiVersion;
    physical->api_version = version < instance->api_version ? version : instance->api_version;

    uint32_t count = 0;
    PFN_vkEnumerateDeviceExtensionProperties list =
        instance->next.EnumerateDeviceExtensionProperties;
    if (list(handle, NULL, &count, NULL) < 0)
        return false;
    physical->extensions = calloc((size_t)count + 1, sizeof *physical->extensions);
    if (!physical->extensions || list(handle, NULL, &count, physical->extensions) < 0)
        return false;
    physical->extension_count = count;
    return true;
}

void physical_close(struct physical *physical)
{
    free(physical->extensions);
}

bool physical_offers(const struct physical *physical, const char *extension)
{
    for (uint32_t i = 0; i < physical->extension_count; i++)
        if (strcmp(physical->extensions[i].extensionName, extension) == 0)
            return true;
    return false;
}

static bool is_core(const struct physical *physical)
{
    return physical->api_version >= VK_API_VERSION_1_1 &&
           physical->instance->next.GetPhysicalDeviceProperties2;
}

bool physical_is_extensible(const struct physical *physical)
{
    const struct instance *instance = physical->instance;
    return is_core(physical) ||
           (instance->has_properties2_extension && instance->next.GetPhysicalDeviceProperties2KHR);
}

void physical_features(const struct physical *physical, void *features)
{
    const struct instance_functions *next = &physical->instance->next;
    VkPhysicalDeviceFeatures2 all = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2,
                                     .pNext = features};
    if (physical_is_extensible(physical))
        (is_core(physical) ? next->GetPhysicalDeviceFeatures2
                           : next->GetPhysicalDeviceFeatures2KHR)(physical->handle, &all);
}

void physical_properties(const struct physical *physical, void *properties)
{
    const struct instance_functions *next = &physical->instance->next;
    VkPhysicalDeviceProperties2 all = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2,
                                       .pNext = properties};
    if (physical_is_extensible(physical))
        (is_core(physical) ? next->GetPhysicalDeviceProperties2
                           : next->GetPhysicalDeviceProperties2KHR)(physical->handle, &all);
}

PFN_vkGetPhysicalDeviceMemoryProperties2 physical_heap_reader(const struct physical *physical)
{
    const struct instance_functions *next = &physical->instance->next;
    if (!physical_is_extensible(physical) ||
        !physical_offers(physical, VK_EXT_MEMORY_BUDGET_EXTENSION_NAME))
        return NULL;
    return is_core(physical) ? next->GetPhysicalDeviceMemoryProperties2
                             : next->GetPhysicalDeviceMemoryProperties2KHR;
}

static void describe_heaps(const struct physical *physical, struct capture_facts *facts)
{
    VkPhysicalDeviceMemoryProperties memory;
    physical->instance->next.GetPhysicalDeviceMemoryProperties(physical->handle, &memory);
    facts->heap_count = memory.memoryHeapCount;
    for (uint32_t i = 0; i < memory.memoryHeapCount; i++) {
        facts->heaps[i].size_bytes = memory.memoryHeaps[i].size;
        facts->heaps[i].on_device = memory.memoryHeaps[i].flags & VK_MEMORY_HEAP_DEVICE_LOCAL_BIT;
    }
}

static void describe_place(const struct physical *physical, struct capture_facts *facts)
{
    VkPhysicalDevicePCIBusInfoPropertiesEXT pci = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PCI_BUS_INFO_PROPERTIES_EXT};
    if (!physical_is_extensible(physical) ||
        !physical_offers(physical, VK_EXT_PCI_BUS_INFO_EXTENSION_NAME))
        return;
    physical_properties(physical, &pci);
    snprintf(facts->pci_address, sizeof facts->pci_address, "%04x:%02x:%02x.%x", pci.pciDomain,
             pci.pciBus, pci.pciDevice, pci.pciFunction);
}

void physical_describe(const struct physical *physical, struct capture_facts *facts)
{
    static const char *const types[] = {"other", "integrated", "discrete", "virtual", "cpu"};
    const VkPhysicalDeviceProperties *properties = &physical->properties;
    snprintf(facts->device, FACT_BYTES, "%s", properties->deviceName);
    facts->device_type =
        types[properties->deviceType < COUNT_OF(types) ? properties->deviceType : 0];
    facts->vendor_id = properties->vendorID;
    facts->device_id = properties->deviceID;
    facts->driver_version = properties->driverVersion;
    facts->api_version = physical->api_version;
    facts->header_version = VK_HEADER_VERSION_COMPLETE;
    describe_heaps(physical, facts);
    describe_place(physical, facts);

    VkPhysicalDeviceDriverProperties driver = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DRIVER_PROPERTIES};
    if (physical->api_version >= VK_API_VERSION_1_2 ||
        physical_offers(physical, VK_KHR_DRIVER_PROPERTIES_EXTENSION_NAME))
        physical_properties(physical, &driver);
    facts->driver_id = driver.driverID;
    snprintf(facts->driver, FACT_BYTES, "%s", driver.driverName);
    snprintf(facts->driver_info, FACT_BYTES, "%s", driver.driverInfo);
}
