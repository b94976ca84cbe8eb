! Linear algebra on 5 by 5 blocks.
module bt_blocks
  use constants
  implicit none

contains

  ! y = y - a x
  pure subroutine subtract_matvec(a, x, y)
    real(dp), intent(in) :: a(5,5), x(5)
    real(dp), intent(inout) :: y(5)
    integer :: row

    do row = 1, 5
      y(row) = y(row) - a(row,1) * x(1) - a(row,2) * x(2) - a(row,3) * x(3) &
           - a(row,4) * x(4) - a(row,5) * x(5)
    end do
  end subroutine subtract_matvec

  ! c = c - a b
  pure subroutine subtract_matmul(a, b, c)
    real(dp), intent(in) :: a(5,5), b(5,5)
    real(dp), intent(inout) :: c(5,5)
    integer :: column

    do column = 1, 5
      call subtract_matvec(a, b(:,column), c(:,column))
    end do
  end subroutine subtract_matmul

  ! Multiply c and r by the inverse of a, by Gaussian elimination without pivoting.
  ! The block a is used up.
  pure subroutine divide_by_block(a, c, r)
    real(dp), intent(inout) :: a(5,5), c(5,5), r(5)
    integer :: column

    call factor_block(a)
    do column = 1, 5
      call solve_factored(a, c(:,column))
    end do
    call solve_factored(a, r)
  end subroutine divide_by_block

  ! Replace a by its LU factors, with the inverses of the pivots on the diagonal.
  pure subroutine factor_block(a)
    real(dp), intent(inout) :: a(5,5)
    integer :: p, row, column

    do p = 1, 5
      a(p,p) = 1.0_dp / a(p,p)
      do column = p+1, 5
        a(p,column) = a(p,column) * a(p,p)
        do row = p+1, 5
          a(row,column) = a(row,column) - a(row,p) * a(p,column)
        end do
      end do
    end do
  end subroutine factor_block

  ! Solve L U x = b in place.
  pure subroutine solve_factored(lu, b)
    real(dp), intent(in) :: lu(5,5)
    real(dp), intent(inout) :: b(5)

    b(1) = b(1) * lu(1,1)
    b(2) = (b(2) - lu(2,1) * b(1)) * lu(2,2)
    b(3) = (b(3) - lu(3,1) * b(1) - lu(3,2) * b(2)) * lu(3,3)
    b(4) = (b(4) - lu(4,1) * b(1) - lu(4,2) * b(2) - lu(4,3) * b(3)) * lu(4,4)
    b(5) = (b(5) - lu(5,1) * b(1) - lu(5,2) * b(2) - lu(5,3) * b(3) - lu(5,4) * b(4)) * lu(5,5)

    b(4) = b(4) - lu(4,5) * b(5)
    b(3) = b(3) - lu(3,5) * b(5) - lu(3,4) * b(4)
    b(2) = b(2) - lu(2,5) * b(5) - lu(2,4) * b(4) - lu(2,3) * b(3)
    b(1) = b(1) - lu(1,5) * b(5) - lu(1,4) * b(4) - lu(1,3) * b(3) - lu(1,2) * b(2)
  end subroutine solve_factored

end module bt_blocks
