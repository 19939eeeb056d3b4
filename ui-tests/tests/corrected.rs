//! Runs the corrected twin of each shape mistake. One program builds far faster than one each.

macro_rules! twins {
    ($($name:ident)*) => {
        $(mod $name {
            include!(concat!("../shapes/corrected/", stringify!($name), ".rs"));

            #[test]
            fn compiles_and_runs() {
                main();
            }
        })*

        #[test]
        fn each_mistake_has_a_twin() {
            let mistakes = ui_tests::files(ui_tests::SHAPE_MISTAKES, "rs");
            assert_eq!(Vec::from_iter(mistakes.keys()), [$(stringify!($name)),*]);
        }
    };
}

twins! {
    add_assign_larger
    add_assign_through_broadcast
    add_cannot_broadcast
    add_other_element_type
    add_unequal_shapes
    attention_depth
    axis_out_of_range
    broadcast_to_other_length
    chunks_of_zero
    compress_mask_length
    concat_loses_name
    concat_other_axes_differ
    concat_past_the_table
    concat_to_wrong_length
    conv_channels
    conv_filter_size
    cross_entropy_rows
    diagonal_not_square
    diff_long_axis
    einsum_lengths
    einsum_rank
    einsum_unknown_axis
    flatten_past_the_table
    matmul_batches
    matmul_inner_lengths
    matmul_wide_types
    merge_last_axis
    narrow_too_long
    norm_scale_length
    pad_past_the_table
    permute_axis_out_of_range
    permute_repeats_axis
    permute_too_few_axes
    pool_size
    push_row_length
    push_static_axis
    ragged_literal
    rearrange_does_not_divide
    rearrange_drops_axis
    rearrange_group_stated_twice
    rearrange_merged_length
    rearrange_merges_generic
    rearrange_splits_generic
    rearrange_stated_lengths
    rearrange_unknown_group
    rearrange_unstated_length
    rearrange_wrong_rank
    reduce_without_a_reduction
    reshape_count
    reshape_count_beside_run_time_axis
    reshape_loses_run_time_axis
    reshape_method_count
    reshape_strided
    run_time_names_mixed_up
    searchsorted_matrix
    sharded_block_with_whole
    sharded_map_local_drops_split
    sharded_matmul_inner_lengths
    sharded_missing_axis
    sharded_reshape_count
    sharded_rows_by_columns
    sharded_sum_missing_axis
    sharded_team_on_other_thread
    sharded_unequal_splits
    slice_back_out_of_bounds
    slice_back_reversed
    slice_back_to_front
    slice_by_variable
    slice_ends_cross
    slice_index_minus_zero
    slice_index_out_of_bounds
    slice_out_of_bounds
    slice_start_out_of_bounds
    slice_too_many_axes
    sort_key_length
    split_axis_product
    squeeze_long_axis
    step_of_zero
    step_of_zero_on_run_time_axis
    take_by_array
    take_by_slice
    tensordot_lengths
    tile_long_axis
    top_k_too_many
    transpose_vector
    tril_of_vector
    unsqueeze_out_of_range
    windows_too_long
    write_through_broadcast
    wrong_number_of_indices
    wrong_number_of_indices_in_brackets
    zeros_without_length
}
