! Local and serial procedures. Each local one finds its elements through the library, and leaves
! results that do not depend on the number of ranks.
! PROCS: 1 3 4
! FLAGS: -O0 -Werror
! OUTPUT: blocks T T T T T
! OUTPUT: sections T T T
! OUTPUT: owners T T
! OUTPUT: product T
! OUTPUT: f77 T T
! OUTPUT: serial 3 5 7 9 11 13 15 17 19 21 23 / 66 66 1
! OUTPUT: random T
extrinsic(hpf_local) module kernels
  use hpf_local_library
  implicit none
contains
  ! x(i,j) = x(i,j) + 1000*i + j, in the indices of the global actual
  subroutine number(x)
    integer, intent(inout) :: x(0:,:)
    integer :: i, j, global(2), local(2), copies, holders(4)
    logical :: is_local
    do j = 1, size(x,2)
      do i = 1, size(x,1)
        call local_to_global(x, [i, j], global)
        call global_to_local(x, global, local, is_local, copies, holders)
        if (any(local /= [i, j]) .or. .not. is_local) stop 1
        if (all(holders(:copies) /= my_processor())) stop 2
        if (any(global < global_lbound(x) .or. global > global_ubound(x))) stop 3
        x(i-1,j) = x(i-1,j) + 1000*global(1) + global(2)
      end do
    end do
    if (global_size(x) /= product(global_shape(x))) stop 4
    if (sum(local_uindex(x, 2) - local_lindex(x, 2) + 1) /= size(x,2)) stop 5
    if (size(local_lindex(x, dim=1)) /= local_blkcnt(x, 1)) stop 6
  end subroutine

  integer function sign_with_owner(x) result(n)
    integer, intent(out) :: x(:)
    integer :: index(1), physical, rank
    call global_distribution(array=x, processors_rank=rank)
    call physical_to_abstract(x, my_processor(), index)
    call abstract_to_physical(x, index, physical)
    if (size(x) > 0 .and. (physical /= my_processor() .or. rank /= 1)) stop 7
    x = index(1)
    n = number_of_processors()
  end function

  subroutine scale_columns(a, x)
    integer :: a(:,:), x(:)
    if (size(x) /= size(a,2)) stop 8
    a = a*spread(x, 1, size(a,1))
  end subroutine

  subroutine draw(x)
    real :: x(:)
    call random_number(x)
  end subroutine
end module

module counters
  integer :: calls = 0
end module

program local
  use kernels, only: number, sign_with_owner, scale_columns, draw
  use counters
  use hpf_library
  implicit none
  integer, parameter :: n = 11
  integer :: a(n,-2:n), b(3,200), c(n,n), t(n,n), want(n,-2:n), v(n), x(-2:n), map(n), i, j, total
  real :: r(n), next
!HPF$ PROCESSORS p(4)
!HPF$ DISTRIBUTE a(BLOCK,BLOCK)
!HPF$ ALIGN x(j) WITH a(*,j)
!HPF$ DISTRIBUTE b(*,CYCLIC(2))
!HPF$ ALIGN c(*,j) WITH a(j,*)
!HPF$ DISTRIBUTE t(CYCLIC,*) ONTO p(2:3)
!HPF$ DISTRIBUTE v(CYCLIC(2))
!HPF$ DISTRIBUTE r(BLOCK)
  interface
    extrinsic(f77_local) subroutine fill(y, handle)
      integer, layout('f77_array') :: y(:)
      integer, pass_by('hpf_handle') :: handle(:)
!HPF$ DISTRIBUTE (BLOCK) :: y, handle
    end subroutine
    extrinsic(language='HPF', model='LOCAL', external_name='by_columns') subroutine columns(y, m)
      integer :: m, y(m,m)
!HPF$ DISTRIBUTE y(*,BLOCK)
    end subroutine
    extrinsic(hpf_serial) integer function odd(y, total)
      integer :: y(:), total
    end function
  end interface

  a = 0; b = 0; c = 0; t = 0
  forall (i = 1:n, j = -2:n) want(i,j) = 1000*i + j
  call number(a)
  call number(b)
  call number(c)
  call number(t)
  print '(a,5l2)', 'blocks', all(a == want), all(b(2,:) == [(2000 + j, j = 1, 200)]), &
       all(c == want(:,1:)), all(t == want(:,1:)), all(a(:,1:) == t)
  a = 0
  call number(a(n:1:-2,1:4))
  t = 0
  call columns(t, n)
  print '(a,3l2)', 'sections', all(a(n:1:-2,1:4) == want(:6,1:4)), count(a /= 0) == 24, all(t == n)

  c(1,1) = sign_with_owner(v)
  call hpf_map_array(v, 1, map)
  print '(a,2l2)', 'owners', all(v == map), c(1,1) == number_of_processors()

  a = 2
  x = [(j, j = -2, n)]
  call scale_columns(a, x)
  print '(a,l2)', 'product', all(a == spread(2*x, 1, n))

  call fill(a(:,3), a(:,4))
  call fill(v, map)
  print '(a,2l2)', 'f77', all(a(:,3) == want(:,0)/1000), all(v == a(:,3))

  c(2,2) = odd(v, total)
  print '(a,11(1x,i0)," /",3(1x,i0))', 'serial', v, total, c(2,2), calls

  call draw(r)
  call random_number(next)
  r = next
  print '(a,l2)', 'random', maxval(r) == minval(r)
end program

subroutine fill(y, handle)
  integer y(*), handle, lb(1), ub(1), step(1), lo(1), hi(1), axes(1), shape(1)
  call f77_subgrid_info(handle, ierr1, ierr2, -1, lb, ub, step, lo, hi, axes)
  call f77_global_shape(shape, handle)
  call f77_my_processor(me)
  if (ierr1 /= 0 .or. shape(1) /= 11 .or. me < 0) stop 9
  do i = lb(1), ub(1)
    y(i - lb(1) + 1) = i
  end do
end subroutine

extrinsic(hpf_local) subroutine by_columns(y, m)
  integer :: m, y(:,:)
  y = size(y,1)
end subroutine

extrinsic(hpf_serial) integer function odd(y, total)
  use counters
  integer :: y(:), total
  total = sum(y)
  y = 2*y + 1
  odd = total
  calls = calls + 1
end function
