// Intersection queries, as declarations only.
namespace metal::raytracing {
struct instancing;
struct triangle_data;
template <class... Tags> struct acceleration_structure {};
using instance_acceleration_structure = acceleration_structure<instancing>;

struct ray { ray(float3 origin, float3 direction, float min_distance = 0, float max_distance = INFINITY); };
enum class intersection_type { none, triangle, bounding_box };
enum class forced_opacity { none, opaque, non_opaque };
enum class opacity_cull_mode { none, opaque, non_opaque };
enum class triangle_cull_mode { none, front, back };
enum class geometry_cull_mode { none, triangle, bounding_box };
struct intersection_params {
  void force_opacity(forced_opacity), accept_any_intersection(bool), set_opacity_cull_mode(opacity_cull_mode);
  void set_triangle_cull_mode(triangle_cull_mode), set_geometry_cull_mode(geometry_cull_mode);
};

#define HIT(which) \
  intersection_type get_##which##_intersection_type(); \
  uint get_##which##_instance_id(), get_##which##_user_instance_id(), get_##which##_geometry_id(), get_##which##_primitive_id(); \
  float2 get_##which##_triangle_barycentric_coord(); \
  bool is_##which##_triangle_front_facing(); \
  float3 get_##which##_ray_origin(), get_##which##_ray_direction(); \
  float4x3 get_##which##_object_to_world_transform(), get_##which##_world_to_object_transform();

// A query cannot be copied.
template <class... Tags> struct intersection_query {
  intersection_query() = default;
  intersection_query(const intersection_query&) = delete;
  void reset(ray, instance_acceleration_structure, uint mask, intersection_params);
  bool next(), is_candidate_non_opaque_bounding_box();
  void abort(), commit_triangle_intersection(), commit_bounding_box_intersection(float);
  float get_ray_min_distance(), get_candidate_triangle_distance(), get_committed_distance();
  float3 get_world_space_ray_origin(), get_world_space_ray_direction();
  HIT(candidate) HIT(committed)
};
}  // namespace metal::raytracing
